"""Where documents come from: files, archives, frames, a browser and users' sheets."""
