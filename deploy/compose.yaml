# In this folder: copy example.env to .env, fill it in (POSTGRES_PASSWORD too), and run `docker compose up -d`.
name: deskhand

services:
  deskhand:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      DESKHAND_DATABASE_URL: postgresql://deskhand:${POSTGRES_PASSWORD:?set it in .env}@postgres/deskhand
      DESKHAND_REDIS_URL: redis://redis:6379/0
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - deskhand:/data
      # - ./deskhand.toml:/etc/deskhand/deskhand.toml:ro
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 40s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: deskhand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, deskhand]
      interval: 5s
      retries: 12
    restart: unless-stopped

  redis:
    image: redis:7
    # It holds only recent conversations, so it writes nothing to disk.
    command: [redis-server, --save, "", --maxmemory, 128mb, --maxmemory-policy, volatile-ttl]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  deskhand:
  postgres:
