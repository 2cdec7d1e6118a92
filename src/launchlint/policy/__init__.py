"""What is shown, and what fails."""
