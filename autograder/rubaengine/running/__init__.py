"""The one way to call students' code: a Call goes in, and an Outcome of plain data comes out."""
