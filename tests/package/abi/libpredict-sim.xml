<abi-corpus version='2.1' soname='libpredict-sim.so.2'>
  <elf-function-symbols>
    <elf-symbol name='pred_sim_client' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_config_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_observe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_pump' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_restart_server' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_server' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_set_conditions' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_set_time' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pred_sim_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='ends.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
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
    <type-decl name='long int' size-in-bits='64' id='95e97e5e'/>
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
    <typedef-decl name='__int64_t' type-id='95e97e5e' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='pred_delivery' type-id='24d44ec0' id='0c1dd934'/>
    <typedef-decl name='pred_packet' type-id='e708942f' id='751e0d0c'/>
    <typedef-decl name='pred_result' type-id='7dc35891' id='5f2984cd'/>
    <typedef-decl name='pred_sim' type-id='8bad27c2' id='72dfd6ab'/>
    <typedef-decl name='pred_transport' type-id='41ecde58' id='152a7381'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <pointer-type-def type-id='a97e5420' size-in-bits='64' id='eac28232'/>
    <pointer-type-def type-id='2fa85918' size-in-bits='64' id='5efbe7a2'/>
    <pointer-type-def type-id='751e0d0c' size-in-bits='64' id='2c2a7387'/>
    <pointer-type-def type-id='72dfd6ab' size-in-bits='64' id='f852ade0'/>
    <pointer-type-def type-id='707fdd2f' size-in-bits='64' id='a02d077b'/>
    <pointer-type-def type-id='b2b95170' size-in-bits='64' id='e2c7c58a'/>
    <pointer-type-def type-id='59363a6a' size-in-bits='64' id='178dd604'/>
    <pointer-type-def type-id='7b5ced03' size-in-bits='64' id='f1eb0faf'/>
    <pointer-type-def type-id='e54274f6' size-in-bits='64' id='2b2b0cb0'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='pred_sim_server' mangled-name='pred_sim_server' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_server'>
      <parameter type-id='f852ade0'/>
      <return type-id='152a7381'/>
    </function-decl>
    <function-decl name='pred_sim_client' mangled-name='pred_sim_client' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_client'>
      <parameter type-id='f852ade0'/>
      <parameter type-id='8f92235e'/>
      <return type-id='152a7381'/>
    </function-decl>
    <function-decl name='pred_sim_restart_server' mangled-name='pred_sim_restart_server' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_restart_server'>
      <parameter type-id='f852ade0'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='pred_sim' is-struct='yes' visibility='default' is-declaration-only='yes' id='8bad27c2'/>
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
  </abi-instr>
  <abi-instr address-size='64' path='sim.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='2016' id='116ad34e'>
      <subrange length='252' type-id='f0981eec' id='36eeb456'/>
    </array-type-def>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5f'/>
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
    <class-decl name='pred_sim_conditions' size-in-bits='384' is-struct='yes' visibility='default' id='62686b49'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='trace' type-id='fed176b4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='trace_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='round_trip_ms' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='jitter_ms' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='loss_pct' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='duplicate_pct' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='stall_ms' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='stall_every_ms' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='down_kbps' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='up_kbps' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='queue_kb' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_sim_config' size-in-bits='832' is-struct='yes' visibility='default' id='556709c5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='delivery' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='conditions' type-id='d3786fee' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='allocator' type-id='79c45849' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='max_clients' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='max_message_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='queue_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='queue_packets' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pred_sim_sample' size-in-bits='96' is-struct='yes' visibility='default' id='09cf0415'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='time_ms' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='up_ms' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='down_ms' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5f' id='33f57a65'/>
    <typedef-decl name='__uint64_t' type-id='f0981eec' id='8910171f'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='pred_allocator' type-id='6a523afc' id='79c45849'/>
    <typedef-decl name='pred_error' type-id='42fc1a8b' id='0d9b4b22'/>
    <typedef-decl name='pred_sim_conditions' type-id='62686b49' id='d3786fee'/>
    <typedef-decl name='pred_sim_config' type-id='556709c5' id='ed5eb02a'/>
    <typedef-decl name='pred_sim_sample' type-id='09cf0415' id='bda87f86'/>
    <typedef-decl name='size_t' type-id='f0981eec' id='b59d7dce'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <qualified-type-def type-id='d3786fee' const='yes' id='290e567e'/>
    <pointer-type-def type-id='290e567e' size-in-bits='64' id='f591e63c'/>
    <qualified-type-def type-id='ed5eb02a' const='yes' id='e64ed1ba'/>
    <pointer-type-def type-id='e64ed1ba' size-in-bits='64' id='1e13e5b0'/>
    <qualified-type-def type-id='bda87f86' const='yes' id='860aaed6'/>
    <pointer-type-def type-id='860aaed6' size-in-bits='64' id='fed176b4'/>
    <pointer-type-def type-id='0d9b4b22' size-in-bits='64' id='05d2b4cb'/>
    <pointer-type-def type-id='f852ade0' size-in-bits='64' id='b42794fe'/>
    <pointer-type-def type-id='ed5eb02a' size-in-bits='64' id='5be046f5'/>
    <pointer-type-def type-id='60d3b2cf' size-in-bits='64' id='4ca10a03'/>
    <pointer-type-def type-id='1a81754c' size-in-bits='64' id='242fa526'/>
    <pointer-type-def type-id='f588b6ce' size-in-bits='64' id='ee703720'/>
    <function-decl name='pred_sim_config_init' mangled-name='pred_sim_config_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_config_init'>
      <parameter type-id='5be046f5'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_sim_create' mangled-name='pred_sim_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_create'>
      <parameter type-id='1e13e5b0'/>
      <parameter type-id='b42794fe'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_sim_wrap' mangled-name='pred_sim_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_wrap'>
      <parameter type-id='1e13e5b0'/>
      <parameter type-id='152a7381'/>
      <parameter type-id='b42794fe'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_sim_destroy' mangled-name='pred_sim_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_destroy'>
      <parameter type-id='f852ade0'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_sim_set_time' mangled-name='pred_sim_set_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_set_time'>
      <parameter type-id='f852ade0'/>
      <parameter type-id='9da381c4'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pred_sim_set_conditions' mangled-name='pred_sim_set_conditions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_set_conditions'>
      <parameter type-id='f852ade0'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='f591e63c'/>
      <parameter type-id='05d2b4cb'/>
      <return type-id='5f2984cd'/>
    </function-decl>
    <function-decl name='pred_sim_observe' mangled-name='pred_sim_observe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_observe'>
      <parameter type-id='f852ade0'/>
      <parameter type-id='4ca10a03'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='60d3b2cf'>
      <parameter type-id='8f92235e'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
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
  <abi-instr address-size='64' path='wrapper.c' language='LANG_C11'>
    <function-decl name='pred_sim_pump' mangled-name='pred_sim_pump' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pred_sim_pump'>
      <parameter type-id='f852ade0'/>
      <parameter type-id='9da381c4'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
