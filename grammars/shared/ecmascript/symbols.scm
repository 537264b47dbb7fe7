; outline.py refines these: it reads the names that are not captured, and tells locals from constants.
[(function_declaration) (generator_function_declaration) (function_signature)] @symbol
[(class_declaration) (abstract_class_declaration) (interface_declaration)] @symbol
[(type_alias_declaration) (enum_declaration) (internal_module) (module)] @symbol
[(method_definition) (method_signature) (abstract_method_signature)] @symbol
(ambient_declaration "global" @name) @symbol

[(variable_declarator) (assignment_expression) (export_statement)] @value
(augmented_assignment_expression left: (identifier)) @value
[(pair) (shorthand_property_identifier) (public_field_definition) (property_signature) (enum_assignment)] @value
(enum_body name: (_) @name @value)

; What these hold is local, except for a class's members.
[(arrow_function) (function_expression) (generator_function) (class) (class_static_block) (array) (decorator)] @scope
[(function_type) (constructor_type) (call_signature) (construct_signature) (type_parameters)] @scope
