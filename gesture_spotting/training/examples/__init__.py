"""Finding the performances in recordings, and what they say about each gesture."""
