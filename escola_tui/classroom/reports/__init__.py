"""What is made from a class's work: spreadsheets, statistics, timelines and rechecks."""
