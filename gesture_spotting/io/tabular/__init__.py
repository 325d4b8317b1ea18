"""Tables of poses and landmarks, as people save them."""
