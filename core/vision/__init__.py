"""What a picture shows and how well: models, encoders, faces and quality."""
