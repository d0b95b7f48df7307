# Both peers of one organisation; start only those that you have. docs/installing.md has the steps.
name: sepia

x-peer: &peer
  image: sepia
  pull_policy: never
  restart: unless-stopped
  stop_grace_period: 1m
  read_only: true
  tmpfs:
    - /tmp:exec # Kafka's decompressors are unpacked here
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  ulimits:
    core: 0 # a core dump would hold shares, or the member's data
  # environment:
  #   SEPIA_JAVA_OPTS: -Xmx8g

services:
  privacy-peer:
    <<: *peer
    command: privacy-peer
    ports:
      - "7441:7441"
    volumes:
      - privacy-peer:/peer

  input-peer:
    <<: *peer
    command: input-peer
    volumes:
      - input-peer:/peer
      # What its feeds read, which user 7441 must be allowed to:
      # - /var/cache/nfdump:/var/cache/nfdump:ro

volumes:
  privacy-peer:
  input-peer:
