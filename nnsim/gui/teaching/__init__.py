"""The lesson beside the bench, practice, and the teacher's tools."""
