<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.skewjoin</groupId>
    <artifactId>hive-skewjoin-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hive-skewjoin</artifactId>
  <description>The hint and the hook; builds the one jar that users install</description>

  <dependencies>
    <dependency>
      <groupId>io.skewjoin</groupId>
      <artifactId>hive-skewjoin-optimizer</artifactId>
      <version>${project.version}</version>
      <!-- It is inside the shaded jar, so users of this pom must not get it again. -->
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or a second build would shade the shaded jar again. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifestEntries>
              <!-- The hook compares this with the server's version. -->
              <Specification-Version>${hive.version}</Specification-Version>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>udf-checksum</id>
            <phase>prepare-package</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <exportAntProperties>true</exportAntProperties>
              <target>
                <checksum algorithm="SHA-256" totalproperty="udf.sha" todir="${project.build.directory}/udf-checksums">
                  <fileset dir="${project.basedir}/../udf/src/main/java"/>
                </checksum>
                <loadresource property="udf.checksum">
                  <propertyresource name="udf.sha"/>
                  <filterchain><replaceregex pattern="(.{8}).*" replace="\1"/></filterchain>
                </loadresource>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>shade</goal></goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <!-- Hive's pooled Kryo instances remember classes by name, across sessions. With
                     equal names, a plan of this jar would be read with another version's classes. -->
                <relocation>
                  <pattern>io.skewjoin.udf</pattern>
                  <shadedPattern>io.skewjoin.udf.v${udf.checksum}</shadedPattern>
                  <includes>
                    <include>io.skewjoin.udf.block.*</include>
                    <include>io.skewjoin.udf.hashjoin.*</include>
                    <include>io.skewjoin.udf.join.*</include>
                    <include>io.skewjoin.udf.routing.*</include>
                  </includes>
                </relocation>
                <!-- Hive has an older Janino, for Calcite. -->
                <relocation>
                  <pattern>org.codehaus.janino</pattern>
                  <shadedPattern>io.skewjoin.shaded.janino</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.codehaus.commons</pattern>
                  <shadedPattern>io.skewjoin.shaded.commons</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>org.codehaus.janino:*</artifact>
                  <includes>
                    <include>**/*.class</include>
                  </includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
