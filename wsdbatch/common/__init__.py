"""What every layer uses and none owns: settings, progress, checksums and packed words."""
