"""Forms, made from functions' signatures."""
