let () =
  let size = int_of_string Sys.argv.(1) in
  let marks = Bytes.make (size + 1) '\001' in
  let rec strike multiple factor =
    if multiple <= size then begin
      Bytes.set_uint8 marks multiple 0;
      strike (multiple + factor) factor
    end
  in
  for factor = 2 to truncate (sqrt (float size)) do
    if Bytes.get_uint8 marks factor = 1 then strike (factor * factor) factor
  done;
  let primes = ref 0 in
  for each = 2 to size do
    primes := !primes + Bytes.get_uint8 marks each
  done;
  Printf.printf "%d\n" !primes
