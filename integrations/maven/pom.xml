<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.mochi</groupId>
    <artifactId>mochi-integrations</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>mochi-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <description>Compiles a project's Mochi with mochic.</description>

  <prerequisites>
    <maven>3.9.0</maven>
  </prerequisites>

  <dependencies>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-plugin-api</artifactId>
      <version>3.9.9</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>3.15.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>3.15.1</version>
        <configuration>
          <goalPrefix>mochi</goalPrefix>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
