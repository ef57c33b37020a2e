"""The roster, the class folder and the reports."""
