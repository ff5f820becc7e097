"""The company's leave policies: as the file writes them, as they are stored, and as they hold for one person."""
