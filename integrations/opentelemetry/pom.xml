<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.mochi</groupId>
    <artifactId>mochi-integrations</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>mochi-opentelemetry</artifactId>
  <description>Exports the events of Mochi's runtime to OpenTelemetry.</description>

  <dependencies>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-api</artifactId>
      <version>1.68.0</version>
    </dependency>
  </dependencies>
</project>
