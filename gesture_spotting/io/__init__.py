"""Video, images, bags, pose recordings and labels."""
