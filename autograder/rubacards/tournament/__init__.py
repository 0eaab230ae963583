"""`ruba tournament`: the class's computer players meet each other."""
