FROM dunglas/frankenphp:php8.4
RUN install-php-extensions opcache EXTENSIONS
WORKDIR /app
COPY . /app
EXPOSE 8080
CMD ["frankenphp", "run", "--config", "/app/Caddyfile"]
