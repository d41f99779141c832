"""Resources only: this file lets an installed daxlab find the folder."""
