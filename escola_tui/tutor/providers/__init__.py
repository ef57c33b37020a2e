"""One module for each model service. Nothing else imports an SDK."""
