"""The pages in a real Chromium, and the routes behind them."""
