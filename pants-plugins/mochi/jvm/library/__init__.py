"""Libraries for builds outside the repository: Maven artifacts and Android archives."""
