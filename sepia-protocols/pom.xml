<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.sepia</groupId>
    <artifactId>sepia</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>sepia-protocols</artifactId>
  <description>The protocols that come with SEPIA.</description>

  <properties>
    <module.name>org.sepia.protocols</module.name>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <test.threads>2</test.threads>
    <test.jit>${test.jit.optimising}</test.jit>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.sepia</groupId>
      <artifactId>sepia-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
