"""The rules of the game, and their translation to the homeworks' N, H, T and P."""
