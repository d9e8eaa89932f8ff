"""From files, folders and course sites' zips to submissions, and their code or typed answers."""
