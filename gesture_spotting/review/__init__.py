"""The page on which a user looks at a source's events, corrects them, and saves labels."""
