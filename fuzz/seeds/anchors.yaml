base: &base {type: string}
tools:
  - functionDeclarations:
      - name: a
        parameters:
          type: OBJECT
          properties:
            x: {<<: *base, nullable: true}
