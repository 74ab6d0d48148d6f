theme: plain
cache_minutes: 75
language: fr
