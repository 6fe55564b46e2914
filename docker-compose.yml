# One server on port 8000:                 docker compose up
# Two replicas behind nginx on port 8080:  docker compose --profile replicas up proxy
# Both listen on loopback. Set APPROXLAB_BIND=0.0.0.0 to let a class in.

x-server: &server
  build: .
  command: ["--workers", "2"]
  read_only: true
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
