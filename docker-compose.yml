# One server on port 8000:                 docker compose up
# Two replicas behind nginx on port 8080:  docker compose --profile replicas up proxy
# Both listen on loopback. Set APPROXLAB_BIND=0.0.0.0 to let a class in.
# Set APPROXLAB_LESSONS=./my-lessons to serve your own lessons too.

x-server: &server
  build: .
  # A name without a value is passed on only if the shell or an .env file sets it.
  environment:
    APPROXLAB_WORKERS: ${APPROXLAB_WORKERS:-2}
    APPROXLAB_CORS_ORIGINS:
    APPROXLAB_FRAME_ANCESTORS:
    APPROXLAB_EMBED_ANCESTORS:
    APPROXLAB_QUEUE:
    APPROXLAB_CACHE_MB:
    APPROXLAB_CPU_SECONDS:
    APPROXLAB_MEMORY_MB:
    APPROXLAB_WARM_CACHE:
    APPROXLAB_LESSONS: /lessons
  volumes:
    - type: bind
      source: ${APPROXLAB_LESSONS:-./deploy/lessons}
      target: /lessons
      read_only: true
  read_only: true
  tmpfs: [/tmp]
  restart: unless-stopped
  stop_grace_period: 35s

services:
  approxlab:
    <<: *server
    ports: ["${APPROXLAB_BIND:-127.0.0.1}:8000:8000"]

  replica-1:
    <<: *server
    profiles: [replicas]

  replica-2:
    <<: *server
    profiles: [replicas]

  proxy:
    image: nginx:1.28-alpine
    profiles: [replicas]
    restart: unless-stopped
    ports: ["${APPROXLAB_BIND:-127.0.0.1}:8080:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      replica-1: { condition: service_healthy }
      replica-2: { condition: service_healthy }
