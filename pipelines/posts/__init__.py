"""What KeyGraph's pipeline does with posts: finds their fields, puts them in order, and has them counted."""
