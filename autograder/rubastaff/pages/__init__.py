"""What people read: each student's feedback and history, and the reports."""
