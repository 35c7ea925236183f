<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.skewjoin</groupId>
    <artifactId>hive-skewjoin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hive-skewjoin-optimizer</artifactId>
  <description>The Transform that samples, decides, rewrites and reports</description>

  <properties>
    <janino.version>3.1.12</janino.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.skewjoin</groupId>
      <artifactId>hive-skewjoin-udf</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.codehaus.janino</groupId>
      <artifactId>janino</artifactId>
      <version>${janino.version}</version>
    </dependency>
    <dependency>
      <groupId>org.codehaus.janino</groupId>
      <artifactId>commons-compiler</artifactId>
      <version>${janino.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.tez</groupId>
      <artifactId>tez-mapreduce</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
