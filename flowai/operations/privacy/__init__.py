"""What is kept about a contact: handing it over, erasing it, and letting it run out."""
