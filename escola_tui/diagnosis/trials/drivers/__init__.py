"""Programs that are sent to the sandbox as text. Escola itself never imports them."""
