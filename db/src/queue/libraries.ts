// Import this only where a queue is used: these take longer to load than most commands to run.
export { createPostgresBackend, Queue, runMigrations, Worker } from 'bullmq';
export { Redis } from 'ioredis';
