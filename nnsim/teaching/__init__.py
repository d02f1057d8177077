"""What a teacher does with a class: worksheets, handing out and marking."""
