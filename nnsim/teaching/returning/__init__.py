"""What goes back after marking: grades to the course site, and reports to the students."""
