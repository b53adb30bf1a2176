"""Work that users keep: cases, workspaces and presets."""
