"""The Curate tab: one collection, its suggestions, and the review of them."""
