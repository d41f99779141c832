"""What only researchers reach: accounts, uploads, progress, results and payments."""
