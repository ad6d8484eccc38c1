version: "3"

server:
  command: "php -dopcache.enable_cli=1 -dopcache.jit=tracing -dopcache.jit_buffer_size=64M worker.php"

http:
  address: "0.0.0.0:8080"
  # RoadRunner would otherwise turn the body of a form into JSON.
  raw_body: true
  pool:
    num_workers: 4
    max_jobs: 64
    allocate_timeout: 60s
    destroy_timeout: 60s
