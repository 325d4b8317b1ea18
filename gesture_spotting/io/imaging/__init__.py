"""Sources of images: cameras, videos and image messages."""
