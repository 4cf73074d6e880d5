"""Finding photo files and reading their pixels and metadata."""
