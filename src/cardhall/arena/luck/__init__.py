"""Taking luck out of results, without bias."""
