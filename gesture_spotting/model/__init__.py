"""What is learned, its file, and the migrations of older files."""
