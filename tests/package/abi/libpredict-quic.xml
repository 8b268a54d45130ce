<abi-corpus version='2.1' soname='libpredict-quic.so.2'>
  <elf-function-symbols>
    <elf-symbol name='pred_quic_address' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_quic_client' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_quic_config_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_quic_connect' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_quic_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_quic_hash' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_quic_listen' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_quic_port' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_quic_server' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_quic_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='quic.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='2016' id='116ad34e'>
      <subrange length='252' type-id='f0981eeb' id='36eeb456'/>
    </array-type-def>
    <enum-decl name='pred_delivery' id='24d44ec0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_ORDERED' value='0'/>
      <enumerator name='PRED_DATAGRAM' value='1'/>
    </enum-decl>
    <enum-decl name='pred_result' id='7dc35891'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PRED_OK' value='0'/>
      <enumerator name='PRED_ERROR_ARGUMENT' value='1'/>
      <enumerator name='PRED_ERROR_DESCRIPTION' value='2'/>
      <enumerator name='PRED_ERROR_SETTING' value='3'/>
      <enumerator name='PRED_ERROR_MEMORY' value='4'/>
      <enumerator name='PRED_ERROR_NOT_FOUND' value='5'/>
      <enumerator name='PRED_ERROR_EXISTS' value='6'/>
      <enumerator name='PRED_ERROR_FULL' value='7'/>
      <enumerator name='PRED_ERROR_RATE' value='8'/>
      <enumerator name='PRED_ERROR_BUSY' value='9'/>
      <enumerator name='PRED_ERROR_NOT_READY' value='10'/>
      <enumerator name='PRED_ERROR_MESSAGE' value='11'/>
      <enumerator name='PRED_ERROR_REFUSED' value='12'/>
      <enumerator name='PRED_ERROR_TRANSPORT' value='13'/>
      <enumerator name='PRED_ERROR_FORMAT' value='14'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='pred_allocator' size-in-bits='192' is-struct='yes' visibility='default' id='6a523afc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='allocate' type-id='ee703720' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='release' type-id='242fa526' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_error' size-in-bits='2048' is-struct='yes' visibility='default' id='42fc1a8b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='result' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='message' type-id='116ad34e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_packet' size-in-bits='256' is-struct='yes' visibility='default' id='e708942f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='waited_ns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='kind' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='peer' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_quic_config' size-in-bits='704' is-struct='yes' visibility='default' id='11c6294c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='max_message_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='queue_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='connect_timeout_s' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='allocator' type-id='79c45849' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='ca_file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='address' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='certificate_file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='key_file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='port' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='max_peers' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='clients' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_transport' size-in-bits='704' is-struct='yes' visibility='default' id='41ecde58'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='delivery' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max_message_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='max_peers' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='open' type-id='178dd604' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='poll' type-id='f1eb0faf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='receive' type-id='eac28232' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='send' type-id='e2c7c58a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='flush' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='close' type-id='2b2b0cb0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='entropy' type-id='5efbe7a2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='delivery_now' type-id='a02d077b' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='pred_allocator' type-id='6a523afc' id='79c45849'/>
    <typedef-decl name='pred_delivery' type-id='24d44ec0' id='0c1dd934'/>
    <typedef-decl name='pred_error' type-id='42fc1a8b' id='0d9b4b22'/>
    <typedef-decl name='pred_packet' type-id='e708942f' id='751e0d0c'/>
    <typedef-decl name='pred_quic' type-id='f3fb8e49' id='cc06f162'/>
    <typedef-decl name='pred_quic_config' type-id='11c6294c' id='d83b47a5'/>
    <typedef-decl name='pred_result' type-id='7dc35891' id='5f2984cd'/>
    <typedef-decl name='pred_transport' type-id='41ecde58' id='152a7381'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='a97e5420' size-in-bits='64' id='eac28232'/>
    <pointer-type-def type-id='2fa85918' size-in-bits='64' id='5efbe7a2'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='cc06f162' const='yes' id='3d228c72'/>
    <pointer-type-def type-id='3d228c72' size-in-bits='64' id='9562ee88'/>
    <qualified-type-def type-id='d83b47a5' const='yes' id='90aca735'/>
    <pointer-type-def type-id='90aca735' size-in-bits='64' id='decb15cd'/>
    <pointer-type-def type-id='0d9b4b22' size-in-bits='64' id='05d2b4cb'/>
    <pointer-type-def type-id='751e0d0c' size-in-bits='64' id='2c2a7387'/>
    <pointer-type-def type-id='cc06f162' size-in-bits='64' id='d2a27e21'/>
    <pointer-type-def type-id='d2a27e21' size-in-bits='64' id='a0cc6b51'/>
    <pointer-type-def type-id='d83b47a5' size-in-bits='64' id='34cbc2aa'/>
    <pointer-type-def type-id='707fdd2f' size-in-bits='64' id='a02d077b'/>
    <pointer-type-def type-id='b2b95170' size-in-bits='64' id='e2c7c58a'/>
    <pointer-type-def type-id='59363a6a' size-in-bits='64' id='178dd604'/>
    <pointer-type-def type-id='7b5ced03' size-in-bits='64' id='f1eb0faf'/>
    <pointer-type-def type-id='e54274f6' size-in-bits='64' id='2b2b0cb0'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='1a81754c' size-in-bits='64' id='242fa526'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='f588b6ce' size-in-bits='64' id='ee703720'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='pred_quic_config_init' mangled-name='pred_quic_config_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_config_init'>
      <parameter type-id='34cbc2aa'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_quic_listen' mangled-name='pred_quic_listen' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_listen'>
      <parameter type-id='decb15cd'/>
      <parameter type-id='a0cc6b51'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_quic_connect' mangled-name='pred_quic_connect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_connect'>
      <parameter type-id='decb15cd'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0cc6b51'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_quic_destroy' mangled-name='pred_quic_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_destroy'>
      <parameter type-id='d2a27e21'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_quic_server' mangled-name='pred_quic_server' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_server'>
      <parameter type-id='d2a27e21'/>
      <return type-id='152a7381'/>
    </function-decl>
    <function-decl name='pred_quic_client' mangled-name='pred_quic_client' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_client'>
      <parameter type-id='d2a27e21'/>
      <parameter type-id='8f92235e'/>
      <return type-id='152a7381'/>
    </function-decl>
    <function-decl name='pred_quic_address' mangled-name='pred_quic_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_address'>
      <parameter type-id='9562ee88'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pred_quic_port' mangled-name='pred_quic_port' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_port'>
      <parameter type-id='9562ee88'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='pred_quic_hash' mangled-name='pred_quic_hash' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_hash'>
      <parameter type-id='9562ee88'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pred_quic_wait' mangled-name='pred_quic_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_quic_wait'>
      <parameter type-id='d2a27e21'/>
      <parameter type-id='8f92235e'/>
      <return type-id='c894953d'/>
    </function-decl>
    <class-decl name='pred_quic' is-struct='yes' visibility='default' is-declaration-only='yes' id='f3fb8e49'/>
    <function-type size-in-bits='64' id='a97e5420'>
      <parameter type-id='2c2a7387'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='2fa85918'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='707fdd2f'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='0c1dd934'/>
    </function-type>
    <function-type size-in-bits='64' id='b2b95170'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-type>
    <function-type size-in-bits='64' id='59363a6a'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='5f2984cd'/>
    </function-type>
    <function-type size-in-bits='64' id='7b5ced03'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e54274f6'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1a81754c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='f588b6ce'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
